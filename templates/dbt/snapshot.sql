{{ header }}
[% snapshot {{ node }} %]
{% if has_config %}
[[ config(
    {% for setting in place %}
    {{ setting.name }}=«{{ setting.value }}»,
    {% endfor %}
    {% if existing_project %}
    hard_deletes='ignore',
    dbt_valid_to_current=none,
    snapshot_meta_column_names={'dbt_valid_from': 'dbt_valid_from', 'dbt_valid_to': 'dbt_valid_to'},
    {% endif %}
    unique_key={{ unique_key }},
    strategy='check',
    check_cols={{ check_list }},
    updated_at='dimgen_run_at',
    pre_hook="[[ {{ guard }}() ]]"
) ]]
{% endif %}
[% set staging = {{ staging }} %]
[% set states = {{ states }} %]
{{ query }}
[% endsnapshot %]
