dimension: dw.dim_area
description: The city and its parts. Each area points at the one that it lies in.
source: {table: stg.area}
business_key: {area_code: string(10)}
surrogate_key: area_key
columns:
  fare_zone: {type: smallint, scd: 2}
lookups:
  parent_key: {dimension: dw.dim_area, match: {area_code: parent_code}, scd: 1, when_null: keep}
unknown_member: true
