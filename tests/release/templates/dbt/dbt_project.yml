name: {{ project }}
profile: {{ profile }}
require-dbt-version: ">=1.9.0"

# Spark's default format cannot update a row. Other adapters ignore file_format.
models:
  {{ project }}:
    +file_format: delta
    +persist_docs: {relation: true, columns: true}
{% if has_snapshots %}

snapshots:
  {{ project }}:
    +file_format: delta
{% endif %}
