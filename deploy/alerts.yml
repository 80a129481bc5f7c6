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

      - alert: CroupierLeftPaused
        expr: croupier_game_paused == 1
        for: 1h
        labels: { severity: warn }
        annotations:
          summary: No stake has been taken in {{ $labels.game }} for an hour, since it is paused.
