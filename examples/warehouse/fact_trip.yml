fact: dw.fact_trip
description: Transactions. A trip never changes, so one that comes again is passed over.
source:
  query: |
    SELECT trip.*, rider.pass, rider.usage_band
    FROM stg.trip AS trip
    LEFT JOIN stg.rider AS rider ON rider.rider_id = trip.rider_id
load: append
key: {trip_id: bigint}
columns: {minutes: int}
lookups:
  date_key: {dimension: dw.dim_date, match: {full_date: ridden_on}}
  from_station_key: {dimension: dw.dim_station, match: {station_id: from_station}, at: ridden_on}
  to_station_key: {dimension: dw.dim_station, match: {station_id: to_station}, at: ridden_on, when_null: no_station}
  rider_key: {dimension: dw.dim_rider, match: {rider_id: rider_id}, at: ridden_on, when_null: guest}
  rider_number: {dimension: dw.dim_rider, match: {rider_id: rider_id}, returns: durable_key, when_null: guest}
  profile_key: {dimension: dw.dim_profile, match: {pass: pass, usage_band: usage_band}}
physical:
  tsql: {columnstore: true}
