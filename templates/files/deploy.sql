{% import tables as engine %}
{{ header }}
{{ engine.deploy(parts, catalogs) }}
