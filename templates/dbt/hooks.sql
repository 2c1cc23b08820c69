{{ header }}
{% for table in tables %}

[# What the table held before this run. #]
[% macro {{ table.macro }}() -%]
    [[ dimgen_existing('{{ table.node }}', {
        {% for column in table.columns %}
        «{{ column.name }}»: «{{ column.value }}»{{ '' if loop.last else ',' }}
        {% endfor %}
    }{{ ', defaults=' ~ table.defaults if table.defaults else '' }}{{ ', take_over=' ~ table.take_over if table.take_over else '' }}) ]]
[%- endmacro %]
{% endfor %}
{% for guard in guards %}
{% if tables %}

{% endif %}
[% macro {{ guard.macro }}() %]
{% for call in guard.calls %}
    [[ {{ call }} ]]
{% endfor %}
{% if guard.query %}
{% if guard.existing %}
    [% set existing = {{ guard.existing }}() %]
{% endif %}
    [% set first_problem %]
{{ guard.query }}
    [% endset %]
    [[ dimgen_stop_on(first_problem{{ ", late='skip'" if guard.skips_late_rows else '' }}) ]]
{% endif %}
[% endmacro %]
{% endfor %}
{% if after %}

[% macro {{ after }}() %]
    [[ dimgen_fill_flags({{ flags }}) ]]
[% endmacro %]
{% endif %}
