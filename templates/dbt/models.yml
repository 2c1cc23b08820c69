models:
{% for model in models %}
  - name: {{ model.name }}
    {% if model.properties %}
    {{ model.properties }}
    {% endif %}
    {% if model.columns %}
    columns:
    {% endif %}
    {% for column in model.columns %}
      - name: {{ column.name }}
        {{ column.properties }}
    {% endfor %}
{% endfor %}
