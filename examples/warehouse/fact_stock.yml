fact: dw.fact_stock
description: A periodic snapshot of the bikes at each station. A day that is counted again replaces that day.
source: {table: stg.stock}
load: {replace_by: [counted_on]}
key: {counted_on: date, station_key: lookup}
columns: {bikes: int}
lookups:
  station_key: {dimension: dw.dim_station, match: {station_id: station_id}, at: counted_on, missing: fail}
physical:
  postgres: {partition_by: counted_on}
