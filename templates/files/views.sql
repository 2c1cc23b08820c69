{% import wrapper as engine %}
{% import 'queries/views.sql' as views %}
{{ header }}

-- One row for each member that exists today.
{% call engine.create_view(current_view) %}
{{ views.current() }}
{%- endcall %}
{% if history %}

-- Every version. A column that ends in _then is as it was in that version, and one in _now as it is in the latest.
{% call engine.create_view(history_view) %}
{{ views.then_and_now() }}
{%- endcall %}
{% endif %}
