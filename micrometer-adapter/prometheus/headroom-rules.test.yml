# Run by AlertRulesTest, which also finds each of these series in a real scrape.
rule_files:
  - headroom-rules.yml

tests:
  - name: only a lasting share of retries over 5% warns
    interval: 1m
    input_series:
      - series: headroom_attempts_total{instance="troubled"}
        values: 0+1000x30
      - series: headroom_retries_total{cause="deadlock",instance="troubled"}
        values: 0+30x30
      - series: headroom_retries_total{cause="lock_wait",instance="troubled"}
        values: 0+30x30
      - series: headroom_attempts_total{instance="healthy"}
        values: 0+1000x30
      - series: headroom_retries_total{cause="deadlock",instance="healthy"}
        values: 0+40x30
      - series: headroom_retries_total{cause="expired_holds",instance="healthy"}
        values: 0+500x30
      - series: headroom_attempts_total{instance="idle"}
        values: 7x30
      - series: headroom_retries_total{cause="deadlock",instance="idle"}
        values: 3x30
    alert_rule_test:
      - alertname: HeadroomRetriesRising
        eval_time: 8m
      - alertname: HeadroomRetriesRising
        eval_time: 15m
        exp_alerts:
          - exp_labels: {severity: warning, instance: troubled}
            exp_annotations:
              summary: Over 5% of Headroom's transactions have to run again.

  - name: one exhausted call fires at once, then clears
    interval: 1m
    input_series:
      - series: headroom_retries_exhausted_total{instance="a"}
        values: 0x9 1x20
    alert_rule_test:
      - alertname: HeadroomRetriesExhausted
        eval_time: 9m
      - alertname: HeadroomRetriesExhausted
        eval_time: 10m
        exp_alerts:
          - exp_labels: {severity: critical, instance: a}
            exp_annotations:
              summary: Calls failed even after retries.
      - alertname: HeadroomRetriesExhausted
        eval_time: 20m

  - name: one unknown outcome fires at once
    interval: 1m
    input_series:
      - series: headroom_outcomes_unknown_total{instance="a"}
        values: 0x9 1x20
    alert_rule_test:
      - alertname: HeadroomOutcomeUnknown
        eval_time: 9m
      - alertname: HeadroomOutcomeUnknown
        eval_time: 10m
        exp_alerts:
          - exp_labels: {severity: critical, instance: a}
            exp_annotations:
              summary: Callers could not be told whether their request was committed.

  - name: overload fires, and a restart does not
    interval: 1m
    input_series:
      - series: headroom_overloads_total{instance="full"}
        values: 0x9 250x20
      - series: headroom_overloads_total{instance="restarted"}
        values: 250x9 0x20
    alert_rule_test:
      - alertname: HeadroomOverloaded
        eval_time: 11m
        exp_alerts:
          - exp_labels: {severity: critical, instance: full}
            exp_annotations:
              summary: Calls were refused because the queue was full.

  - name: a sweeper that has stopped or stays behind warns, and one that catches up does not
    interval: 1m
    input_series:
      - series: headroom_sweep_age_seconds{instance="stopped"}
        values: 0+60x20
      - series: headroom_sweep_lag_seconds{instance="stopped"}
        values: 0x20
      - series: headroom_sweep_age_seconds{instance="behind"}
        values: 1x20
      - series: headroom_sweep_lag_seconds{instance="behind"}
        values: 0+60x20
      - series: headroom_sweep_age_seconds{instance="catching-up"}
        values: 1x20
      - series: headroom_sweep_lag_seconds{instance="catching-up"}
        values: 0x9 3600x3 0x6
    alert_rule_test:
      - alertname: HeadroomSweeperStalled
        eval_time: 9m
      - alertname: HeadroomSweeperStalled
        eval_time: 12m
        exp_alerts:
          - exp_labels: {severity: warning, instance: stopped}
            exp_annotations:
              summary: Expired holds are not being swept.
          - exp_labels: {severity: warning, instance: behind}
            exp_annotations:
              summary: Expired holds are not being swept.
