{% import 'wrappers/standard.sql' as standard %}
{% import 'stamps/duckdb.sql' as stamps %}
{% from 'tables/standard.sql' import stamp_comment, reserved_keys_comment %}

{% macro before_definitions() %}{% endmacro %}

{# An adopted table may have a default from any sequence. #}
{% macro reserve_keys(table, keys) %}
SET VARIABLE dimgen_sequence = COALESCE((
    SELECT replace(NULLIF(regexp_extract(dflt_value, 'nextval[(]''(.*)''[)]', 1), ''), '''''', '''')
    FROM pragma_table_info({{ table.text }})
    WHERE lower(name) = lower({{ keys.column.text }})
), {{ table.sequence.text }});
SET VARIABLE dimgen_next_key = GREATEST(nextval(getvariable('dimgen_sequence')), {{ keys.next }});
SET VARIABLE dimgen_next_key = setval(getvariable('dimgen_sequence'), getvariable('dimgen_next_key'), false);
{%- endmacro %}

{% macro create_table(table) %}
{% if table.sequence %}
CREATE SEQUENCE IF NOT EXISTS {{ table.sequence.name }};
{% endif %}
{% if table.stamp %}
-- The count tells whether the table is new. If so, a stamp beside it is that of one that was dropped.
SET VARIABLE dimgen_tables = (SELECT COUNT(*) FROM duckdb_tables());
{% endif %}
CREATE TABLE IF NOT EXISTS {{ table.name }} (
    {% for column in table.columns %}
    {{ column.name }} {{ column.type }}{{ ' NOT NULL' if column.required else '' }}
    {%- if column.numbered_by %} DEFAULT nextval({{ table.sequence.text }}){% endif %},
    {% endfor %}
);
{% if table.stamp %}

{{ stamp_comment() }}
{{ stamps.settle(table, "(SELECT COUNT(*) FROM duckdb_tables()) > getvariable('dimgen_tables')") }}

{% endif %}
{{ standard.comments(table) }}
{% for row in table.first_rows %}
{{ standard.first_row(dict(table, **row)) }}
{% endfor %}
{% if table.reserved_keys %}
{{ reserved_keys_comment() }}
{{ reserve_keys(table, table.reserved_keys) }}
{% endif %}
{% endmacro %}

{% macro create_view(name) %}
{{ standard.create_view(name, caller()) }}
{%- endmacro %}

{# A transaction can write to only one database. #}
{% macro deploy(parts, catalogs) %}
{% if catalogs > 1 %}
-- NOT ATOMIC, since it writes to several databases. It checks every table before it replaces a view.
{% else %}
-- It is one transaction: after an error nothing has changed.
{% endif %}
-- Run it with a client that stops at the first error, such as duckdb -bail.
{% if catalogs <= 1 %}

BEGIN TRANSACTION;
{% endif %}
{% for part in parts %}

{{ part }}
{% endfor %}
{% if catalogs <= 1 %}

COMMIT;
{% endif %}
{% endmacro %}
