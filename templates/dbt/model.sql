{{ header }}
{% if materialized == 'incremental' %}
[[ config(
    materialized='incremental',
    incremental_strategy={{ 'dimgen_null_safe_strategy' if predicates else 'dimgen_upsert_strategy' }}({{ 'has_key=false' if predicates and not unique_key else '' }}),
    {% if unique_key %}
    unique_key={{ unique_key }},
    {% endif %}
    {% if predicates %}
    incremental_predicates={{ predicates }},
    {% endif %}
    on_schema_change='append_new_columns',
    full_refresh=false,
    {% for setting in place %}
    {{ setting.name }}=«{{ setting.value }}»,
    {% endfor %}
    {% if guards %}
    pre_hook=[{% for guard in guards %}{{ '' if loop.first else ', ' }}"[[ {{ guard }}() ]]"{% endfor %}],
    {% elif check %}
    pre_hook="[[ {{ check }} ]]",
    {% endif %}
    {% if after %}
    post_hook="[[ {{ after }}() ]]",
    {% endif %}
) ]]
{% else %}
[[ config(materialized='{{ materialized }}'
    {%- for setting in place %}, {{ setting.name }}=«{{ setting.value }}»{% endfor %}
    {%- if check %}, pre_hook="[[ {{ check }} ]]"{% endif %}) ]]
{% endif %}
{% if existing %}

[% set existing = {{ existing }}() %]
{% endif %}
{% if folder == 'marts' and materialized != 'view' or existing %}

{% endif %}
{{ query }}
