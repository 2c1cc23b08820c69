snapshots:
  - name: {{ node }}
    {{ about }}
    config:
      {% if has_config %}
      {% for setting in place %}
      {{ setting.name }}: {{ setting.value }}
      {% endfor %}
      {% if existing_project %}
      # These three undo what dbt_project.yml may set for all snapshots.
      hard_deletes: ignore
      dbt_valid_to_current: null
      snapshot_meta_column_names: {dbt_valid_from: dbt_valid_from, dbt_valid_to: dbt_valid_to}
      {% endif %}
      strategy: check
      {% endif %}
      {{ config }}
      {% if has_config %}
      updated_at: dimgen_run_at
      pre_hook: "{{ '{{' }} {{ guard }}() {{ '}}' }}"
      {% endif %}
