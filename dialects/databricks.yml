# Databricks SQL and Runtime 17.3 and later, with Unity Catalog. src/dialect/data.rs explains each key.
like: spark

names:
  barred: {anywhere: "", in_tables: ". /", in_columns: ""}

spellings:
  clock: null
  utc_clock: "TIMESTAMP_NTZ '1970-01-01' + unix_micros(now()) * INTERVAL '0.000001' SECOND"
  # A temporary view can read only the session's variables.
  change_date: &change_date session.dimgen_load_date
  change_time: *change_date
  started_at: session.dimgen_started_at
  run_id: session.dimgen_run_id
  argument: "CAST(session.{0} AS STRING)"
  binary_argument: "unhex(session.{0})"
  redaction: null

physical:
  keys: [partition_by, cluster_by, properties, grants]
  history: clustered_by_end
  properties:
    # Clustering needs statistics, which by default only the first 32 columns have.
    - {name: delta.dataSkippingNumIndexedCols, value: "-1", tables: wide_and_clustered, rival: delta.dataSkippingStatsColumns}
    - {name: delta.isolationLevel, value: Serializable, isolates: true}
    # They let writes to different rows both pass, which only an identity column rules out.
    - {name: delta.enableDeletionVectors, value: "true", tables: with_identity, isolates: true}
    - {name: delta.enableDeletionVectors, value: "false", tables: without_identity, isolates: true}
    - {name: delta.columnMapping.mode, value: name, tables: with_odd_names}
  unclustered_types: [boolean, binary]
  grants_only_reading: true

capabilities:
  sets_zone: false
  previews_with_variables: false
  catches_errors: true
  table_formats: false
  # The rows of a MERGE have no order.
  ordered_inserts: false
  identity: bigint_column
