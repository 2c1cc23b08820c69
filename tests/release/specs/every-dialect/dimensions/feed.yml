dimgen: 1
dimension: dw.dim_feed
description: A feed with every kind of column.
source:
  table: stg.feed
  effective_at: {name: changed_at, type: timestamptz}
  order_by: {name: position, type: bigint}
  allow_future: true
business_key: {shop: string(10), id: {type: int, from: member_id, description: From the till.}}
surrogate_key: {name: feed_key, type: int, strategy: max_plus_one}
durable_key: {name: member_key, store: dw.member_keys}
key_match: ignore_case
columns:
  joined: {type: date, scd: 0, nullable: false}
  name: {type: string, scd: 1, from: full_name, description: As signed.}
  manager: {type: string(40), scd: 1, overwrite: current}
  segment: {type: string(40), scd: 1.5}
  city: {type: string(40), scd: 2, current: current_city, previous: previous_city}
  rate: {type: "decimal(9,2)", scd: 3, previous: old_rate, changed_at: rate_changed}
history:
  grain: timestamp
  time_zone: {name: Europe/Paris, windows: Romance Standard Time}
  valid_from: since
  valid_to: till
  current_flag: {name: live, values: [Y, N]}
  end: inclusive
  open_end: 9999-12-31 23:59:59
  first_valid_from: 1970-01-01
  version: version
  last_seen: seen_at
  hash: row_hash
  change_reason: {name: reason, from: why}
inferred: {flag: is_inferred, at: inferred_at, max_age_days: 7}
deletes: {column: is_gone, flag: {name: is_deleted, values: [1, 0]}}
late: skip
