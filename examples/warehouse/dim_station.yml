dimension: dw.dim_station
description: Where bikes dock. A new version of its area gives a station a new version too.
source: {table: stg.station}
business_key: {station_id: int}
surrogate_key: station_key
columns:
  label: {type: string(60), scd: 1, expr: "concat(street, ' ', stand)"}
  docks: {type: int, scd: 2, nullable: false, default: 0}
lookups:
  area_key: {dimension: dw.dim_area, match: {area_code: area_code}, scd: 2}
deletes: {when_absent: true}
unknown_member: {key: 0, values: {label: Unknown}}
special_members:
  no_station: {key: -2, values: {label: Not at a station}}
