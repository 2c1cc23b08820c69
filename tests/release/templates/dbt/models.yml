version: 2

models:
{% for model in models %}
  - name: {{ model.name }}
    {% if model.description %}
    description: {{ model.description }}
    {% endif %}
    {% if model.columns %}
    columns:
    {% endif %}
    {% for column in model.columns %}
      - name: {{ column.name }}
        {% if column.is_quoted %}
        quote: true
        {% endif %}
        {% if column.description %}
        description: {{ column.description }}
        {% endif %}
        {% if column.is_key %}
        data_tests: [unique, not_null]
        {% endif %}
    {% endfor %}
{% endfor %}
