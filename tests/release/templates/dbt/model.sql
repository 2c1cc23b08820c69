{{ header }}

[[ config(
    materialized='{{ materialized }}',
    {% if materialized == 'incremental' %}
    incremental_strategy=dimgen_upsert_strategy(),
    unique_key={{ unique_key }},
    on_schema_change='append_new_columns',
    full_refresh=false,
    {% endif %}
    {% for setting in place %}
    {{ setting.name }}=«{{ setting.value }}»,
    {% endfor %}
    {% if guards %}
    pre_hook="{% for guard in guards %}[[ {{ guard }}() ]]{% endfor %}"
    {% endif %}
) ]]
{% if existing %}

[% set existing = {{ existing }}() %]
{% endif %}

{{ query }}
