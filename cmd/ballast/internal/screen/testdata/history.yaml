# A test replaces each ! at the end of a quoted text with escape sequences.
rollout:
  metadata: {name: shop, namespace: sales, creationTimestamp: "2026-02-01T12:00:00Z"}
  spec:
    template:
      spec:
        containers: [{name: app, image: "shop:v4"}]
  status:
    phase: Degraded
    message: "aborted: 31 of 104 requests failed, and 0 of 415 on stable!"
    currentPodHash: dddddddddd
    stableRS: aaaaaaaaaa
    abort: true
    abortedAt: "2026-03-01T11:55:30Z"
    origin: {by: guard, reason: "31 of 104 requests failed, and 0 of 415 on stable!"}
    command: {id: g, verb: retry, user: "dev@example.org!", reason: "the database was down!"}
    releases:
    - {revision: 1, podTemplateHash: aaaaaaaaaa, images: [registry.example.org/sales/shop:v1, proxy:1.30], startedAt: "2026-02-01T12:00:00Z",
       outcome: Promoted, endedAt: "2026-02-01T12:00:09Z", ended: {by: step}}
    - {revision: 2, podTemplateHash: bbbbbbbbbb, images: ["registry.example.org/sales/shop:v2!", proxy:1.30], startedAt: "2026-03-01T09:00:00Z",
       changeCause: "Add gift cards!", started: {by: person, user: pipeline}, outcome: Promoted, endedAt: "2026-03-01T09:14:00Z", ended: {by: step}}
    - {revision: 1, podTemplateHash: aaaaaaaaaa, images: [registry.example.org/sales/shop:v1, proxy:1.30], startedAt: "2026-03-01T10:00:00Z",
       started: &oncall {by: person, user: oncall@example.org, reason: "totals are wrong!"}, outcome: RolledBack, endedAt: "2026-03-01T10:00:20Z", ended: *oncall}
    - {revision: 4, podTemplateHash: cccccccccc, images: [registry.example.org/sales/shop:v3, proxy:1.30], startedAt: "2026-03-01T11:50:00Z",
       outcome: Replaced, endedAt: "2026-03-01T11:55:00Z", ended: {by: person}}
    - {revision: 5, podTemplateHash: dddddddddd, images: [registry.example.org/sales/shop:v4, proxy:1.30], startedAt: "2026-03-01T11:55:00Z",
       outcome: Aborted, endedAt: "2026-03-01T11:55:30Z", ended: &guard {by: guard, reason: "31 of 104 requests failed, and 0 of 415 on stable!"}}
    commands:
    - {id: a, time: "2026-03-01T09:00:00.000000Z", verb: set-image, user: pipeline}
    - {id: b, time: "2026-03-01T09:08:00.000000Z", verb: promote, user: dev@example.org, reason: "tests pass!"}
    - {id: c, time: "2026-03-01T09:08:01.000000Z", verb: promote, user: pipeline, refusal: "the release is not paused!"}
    - {id: d, time: "2026-03-01T10:00:00.000000Z", verb: rollback, user: oncall@example.org, reason: "totals are wrong!", to: aaaaaaaaaa}
    - {id: e, time: "2026-03-01T10:30:00.000000Z", verb: undo, user: oncall@example.org}
    history:
    - time: "2026-02-01T12:00:09.000000Z"
      cause: first revision
      weights: [{revision: 1, podTemplateHash: aaaaaaaaaa, after: 100}]
    - time: "2026-03-01T09:00:10.000000Z"
      cause: step 1/4
      by: step
      weights: [{revision: 1, podTemplateHash: aaaaaaaaaa, before: 100, after: 80}, {revision: 2, podTemplateHash: bbbbbbbbbb, after: 20}]
    - {time: "2026-03-01T09:08:00.200000Z", cause: step 3/4, by: person, user: dev@example.org, reason: "tests pass!",
       weights: [{revision: 1, podTemplateHash: aaaaaaaaaa, before: 80, after: 50}, {revision: 2, podTemplateHash: bbbbbbbbbb, before: 20, after: 50}]}
    - {time: "2026-03-01T09:14:00.000000Z", cause: promotion, by: step,
       weights: [{revision: 1, podTemplateHash: aaaaaaaaaa, before: 50}, {revision: 2, podTemplateHash: bbbbbbbbbb, before: 50, after: 100}]}
    - {time: "2026-03-01T10:00:20.000000Z", cause: rollback, <<: *oncall,
       weights: [{revision: 1, podTemplateHash: aaaaaaaaaa, after: 100}, {revision: 2, podTemplateHash: bbbbbbbbbb, before: 100}]}
    - {time: "2026-03-01T11:55:10.000000Z", cause: step 1/4, by: step,
       weights: [{revision: 3, podTemplateHash: aaaaaaaaaa, before: 100, after: 80}, {revision: 5, podTemplateHash: dddddddddd, after: 20}]}
    - {time: "2026-03-01T11:55:30.000000Z", cause: abort, <<: *guard,
       weights: [{revision: 3, podTemplateHash: aaaaaaaaaa, before: 80, after: 100}, {revision: 5, podTemplateHash: dddddddddd, before: 20}]}
