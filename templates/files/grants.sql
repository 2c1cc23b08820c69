{% import definitions as engine %}
{{ header }}

{{ engine.grant(access) }}
