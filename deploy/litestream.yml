# Goes in /etc/croupier/. For Litestream 0.5.10; https://litestream.io/reference/config/ has every key.
dbs:
  - path: /var/lib/croupier/croupier.db
    # With the next, how much play a lost disk costs. It is also how long play waits, once for each 256 MB of log.
    monitor-interval: 500ms
    replica:
      sync-interval: 500ms
      # It must be on another disk, and better on another machine, such as s3://bucket/croupier or
      # sftp://user@host/croupier. It holds password hashes and unplayed seeds, so guard it like the server.
      url: file:///mnt/replica/croupier

snapshot:
  interval: 24h
  retention: 72h
