name: {{ project }}
profile: {{ profile }}
require-dbt-version: ">=1.9.0"
{% if claims_schemas %}

# Until dimgen.yml has dbt.production_targets, a second target is refused.
on-run-start: "{{ '{{' }} dimgen_claim_schemas() {{ '}}' }}"
{% endif %}

{% if runs_on_spark %}
# Spark's default format cannot update a row. Other adapters ignore file_format.
{% endif %}
models:
  {{ project }}:
    {% if runs_on_spark %}
    +file_format: delta
    {% endif %}
    {% if runs_on_tsql %}
    # The adapters of Fabric and SQL Server cannot be relied on to store a description.
    +persist_docs:
      relation: "{{ "{{ (target.type not in ['fabric', 'sqlserver']) | as_bool }}" }}"
      columns: "{{ "{{ (target.type not in ['fabric', 'sqlserver']) | as_bool }}" }}"
    {% else %}
    +persist_docs: {relation: true, columns: true}
    {% endif %}
{% if has_snapshots and runs_on_spark %}

snapshots:
  {{ project }}:
    +file_format: delta
{% endif %}
