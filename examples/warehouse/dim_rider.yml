dimension: dw.dim_rider
description: Riders, with the history of their postcode, and the profile that they have now (Type 5).
source: {table: stg.rider}
business_key: {rider_id: int}
surrogate_key: rider_key
durable_key: rider_number
columns:
  postcode: {type: string(8), scd: 2}
lookups:
  current_profile_key: {dimension: dw.dim_profile, match: {pass: pass, usage_band: usage_band}, scd: 1}
unknown_member: true
special_members:
  guest: {key: -2}
physical:
  postgres: {indexes: [{columns: postcode, current_only: true}]}
  tsql: {compression: page}
