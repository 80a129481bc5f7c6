# For `promtool test rules`. Each case has a server in trouble, "bad", and one that is well.
rule_files: [../../deploy/alerts.yml]
tests:
  - interval: 1m
    input_series:
      - { series: 'croupier_wallet_calls_total{instance="bad",action="bet",outcome="ok"}', values: 0+90x70 }
      - { series: 'croupier_wallet_calls_total{instance="bad",action="bet",outcome="no_reply"}', values: 0+10x70 }
      - { series: 'croupier_wallet_calls_total{instance="well",action="bet",outcome="refused"}', values: 0+99x70 }
      - { series: 'croupier_wallet_calls_total{instance="well",action="bet",outcome="error"}', values: 0+1x70 }
      - { series: 'croupier_wallet_call_seconds_bucket{instance="bad",action="bet",le="1.048575"}', values: 0+80x70 }
      - { series: 'croupier_wallet_call_seconds_bucket{instance="bad",action="bet",le="+Inf"}', values: 0+100x70 }
      - { series: 'croupier_wallet_call_seconds_bucket{instance="well",action="bet",le="0.262143"}', values: 0+99x70 }
      - { series: 'croupier_wallet_call_seconds_bucket{instance="well",action="bet",le="+Inf"}', values: 0+100x70 }
      - { series: 'croupier_disk_free_bytes{instance="bad",folder="backups"}', values: 1e9+0x70 }
      - { series: 'croupier_disk_size_bytes{instance="bad",folder="backups"}', values: 1e12+0x70 }
      - { series: 'croupier_database_bytes{instance="bad"}', values: 6e8+0x70 }
      - { series: 'croupier_disk_free_bytes{instance="well",folder="backups"}', values: 5e9+0x70 }
      - { series: 'croupier_disk_size_bytes{instance="well",folder="backups"}', values: 1e12+0x70 }
      - { series: 'croupier_database_bytes{instance="well"}', values: 6e8+0x70 }
      - { series: 'croupier_database_log_bytes{instance="bad"}', values: 2e9+0x70 }
      - { series: 'croupier_database_log_bytes{instance="well"}', values: 3e8+0x70 }
      - { series: 'croupier_build_info{instance="bad",version="1"}', values: 1+0x60 }
      - { series: 'croupier_build_info{instance="bad",version="2"}', values: _x61 1+0x9 }
      - { series: 'croupier_build_info{instance="well",version="1"}', values: 1+0x70 }
    promql_expr_test:
      - expr: count by (alertname, instance) (ALERTS{alertstate="firing"})
        eval_time: 70m
        exp_samples:
          - { labels: '{alertname="CroupierWalletCallsFail",instance="bad"}', value: 1 }
          - { labels: '{alertname="CroupierWalletCallsSlow",instance="bad"}', value: 1 }
          - { labels: '{alertname="CroupierDiskLow",instance="bad"}', value: 1 }
          - { labels: '{alertname="CroupierNoRoomToBackUp",instance="bad"}', value: 1 }
          - { labels: '{alertname="CroupierLogLarge",instance="bad"}', value: 1 }
          - { labels: '{alertname="CroupierVersionChanged",instance="bad"}', value: 1 }
