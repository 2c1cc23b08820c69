dimension: dw.dim_profile
description: A mini-dimension (Type 4). It has a row for each combination of what changes too often to version a rider.
source: {table: stg.rider}
business_key: {pass: string(10), usage_band: string(10)}
surrogate_key: profile_key
unknown_member: true
audit: false
