{{ header }}
{% if warns %}
[[ config(severity='warn') ]]
{% endif %}
{{ query }}
