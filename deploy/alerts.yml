# Example alert rules for Prometheus. They expect the scrape job to be called "croupier".
groups:
  - name: croupier
    rules:
      - alert: CroupierDown
        expr: up{job="croupier"} == 0
        for: 1m
        labels: { severity: page }
        annotations:
          summary: The server does not answer.

      - alert: CroupierStorageFails
        expr: croupier_wallet_failing == 1 or croupier_database_readable == 0
        for: 30s
        labels: { severity: page }
        annotations:
          summary: The database cannot be written or read. Look at the disk and the log.

      # Backups stop by themselves at the same reserve: a tenth of the disk, or 2 GiB of a large one.
      - alert: CroupierDiskLow
        expr: croupier_disk_free_bytes < clamp_max(croupier_disk_size_bytes / 10, 2 * 2^30)
        for: 5m
        labels: { severity: page }
        annotations:
          summary: The disk of the {{ $labels.folder }} folder is nearly full.

      - alert: CroupierNoRoomToBackUp
        expr: croupier_disk_free_bytes{folder="backups"} < ignoring (folder) (2 * croupier_database_bytes)
        for: 1h
        labels: { severity: warn }
        annotations:
          summary: The backups' disk has room for fewer than two more copies of the database.

      - alert: CroupierLogLarge
        expr: croupier_database_log_bytes > 2^30
        for: 30m
        labels: { severity: warn }
        annotations:
          summary: The database's write-ahead log is over 1 GiB. Look for another program that keeps a read open.

      - alert: CroupierSlowCommits
        expr: histogram_quantile(0.99, rate(croupier_wallet_commit_seconds_bucket[5m])) > 0.25
        for: 10m
        labels: { severity: warn }
        annotations:
          summary: Commits are slow, and every bet waits for one.

      - alert: CroupierActorStuck
        expr: croupier_actor_busy_seconds_max > 30
        labels: { severity: page }
        annotations:
          summary: A {{ $labels.kind }} actor has been on one message for over 30 seconds.

      - alert: CroupierPaymentsStuck
        expr: croupier_payments_stuck > 0
        labels: { severity: page }
        annotations:
          summary: The operator's wallet has not accepted a payment for five minutes. The console lists them under Payments.

      - alert: CroupierWalletCallsFail
        expr: |
          sum by (instance, action) (rate(croupier_wallet_calls_total{outcome=~"error|no_reply"}[5m]))
            > 0.05 * sum by (instance, action) (rate(croupier_wallet_calls_total[5m]))
        for: 5m
        labels: { severity: page }
        annotations:
          summary: Over 5% of the {{ $labels.action }} calls to the operator's wallet fail. The log has the replies.

      - alert: CroupierWalletCallsSlow
        expr: histogram_quantile(0.95, rate(croupier_wallet_call_seconds_bucket{action="bet"}[5m])) > 1
        for: 10m
        labels: { severity: warn }
        annotations:
          summary: The operator's wallet takes over a second for one bet in twenty, and the player waits for it.

      - alert: CroupierStakesSetAside
        expr: croupier_stakes_set_aside > 0
        labels: { severity: page }
        annotations:
          summary: A stake could not be paid. The console lists it under Payments.

      - alert: CroupierPaymentsHeld
        expr: croupier_payments_held > 0
        for: 1h
        labels: { severity: warn }
        annotations:
          summary: Payments that a restore made still wait for staff. The console lists them under Payments.

      - alert: CroupierBackupFails
        expr: croupier_backup_failing == 1
        labels: { severity: warn }
        annotations:
          summary: The last scheduled backup failed. The console and the log have the cause.

      - alert: CroupierBackupOld
        expr: croupier_backup_age_seconds > 2 * croupier_backup_interval_seconds
        for: 15m
        labels: { severity: page }
        annotations:
          summary: Two scheduled backups in a row are missing.

      - alert: CroupierActorRestarts
        expr: increase(croupier_actor_restarts_total[15m]) > 0
        labels: { severity: warn }
        annotations:
          summary: A {{ $labels.kind }} actor failed and was rebuilt from storage. The log has the cause.

      - alert: CroupierRefusesPlayers
        expr: rate(croupier_mailbox_refusals_total[5m]) > 1
        for: 5m
        labels: { severity: warn }
        annotations:
          summary: The {{ $labels.kind }} queue is full, so requests are answered "busy".

      - alert: CroupierServerErrors
        expr: sum by (instance) (rate(croupier_http_requests_total{status="5xx"}[5m])) > 0.1
        for: 5m
        labels: { severity: warn }
        annotations:
          summary: Requests are failing with server errors.

      - alert: CroupierPaysTooMuch
        expr: |
          increase(croupier_wins_minor_units_total{currency!="DEMO"}[6h])
            > 1.2 * increase(croupier_stakes_minor_units_total[6h])
          and increase(croupier_rounds_total[6h]) > 10000
        labels: { severity: warn }
        annotations:
          summary: In {{ $labels.currency }}, {{ $labels.game }} has paid over 120% of its stakes in six hours.

      - alert: CroupierVersionChanged
        expr: count by (instance) (last_over_time(croupier_build_info[15m])) > 1
        labels: { severity: info }
        annotations:
          summary: The server runs another version than 15 minutes ago.

      - alert: CroupierLeftPaused
        expr: croupier_game_paused == 1
        for: 1h
        labels: { severity: warn }
        annotations:
          summary: No stake has been taken in {{ $labels.game }} for an hour, since it is paused.
