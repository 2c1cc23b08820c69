{% import 'stamps/standard.sql' as standard %}
{% from 'stamps/standard.sql' import restamp %}
{% from 'stamps/misfit.sql' import misfit %}

{% macro create_holder(stamp) %}
CREATE TABLE IF NOT EXISTS {{ stamp.holder.name }} {{ standard.columns(stamp.holder) }};
{%- endmacro %}

{% macro refuse_if(stamp, condition) %}
SET VARIABLE dimgen_problem = (SELECT error({{ stamp.refusal }})
    FROM {{ stamp.holder.name }} WHERE {{ condition }});
{%- endmacro %}

{% macro check(load) %}
{% for stamp in load.stamps %}
{{ create_holder(stamp) }}
{{ refuse_if(stamp, "stamp <> '" ~ stamp.digest ~ "'") }}{{ '' if loop.last else '\n' }}
{%- endfor %}
{% endmacro %}

{# Stops unless the table has its stamp, or can be given it. `is_new` tells that the table has only now been made. #}
{% macro settle(table, is_new=none) %}
{% set stamp = table.stamp %}
{% if is_new %}
SET VARIABLE dimgen_is_new = {{ is_new }};
{% endif %}
{{ create_holder(stamp) }}
{% if stamp.is_accepted %}
DELETE FROM {{ stamp.holder.name }};
{% else %}
{% if is_new %}
DELETE FROM {{ stamp.holder.name }} WHERE getvariable('dimgen_is_new');
{% endif %}
{% if stamp.without_gaps %}
{{ standard.allow_gaps(stamp) }}
{% endif %}
{{ refuse_if(stamp, "stamp <> '" ~ stamp.digest ~ "'") }}
{% endif %}
SET VARIABLE dimgen_problem = (
    SELECT error({{ stamp.bad_target }} || 'it has no column ' || wanted)
    FROM unnest([
        {% for column in table.columns %}
        {{ column.text }}{{ '' if loop.last else ',' }}
        {% endfor %}
    ]) AS spec (wanted)
    WHERE lower(wanted) NOT IN (SELECT lower(name) FROM pragma_table_info({{ table.text }}))
);
{% if table.fit.zone %}
SET TimeZone = {{ table.fit.zone }};
{% endif %}
{% if table.fit.collations %}
SET default_collation = '';
{% endif %}
INSERT INTO {{ stamp.holder.name }} (stamp)
{% if table.fit.misfits or table.fit.collations %}
SELECT CASE WHEN cause IS NULL THEN '{{ stamp.digest }}' ELSE error({{ stamp.bad_target }} || cause) END
FROM (
    {{ misfit(table) }}
) AS fit
{% else %}
SELECT '{{ stamp.digest }}'
{% endif %}
WHERE NOT EXISTS (SELECT 1 FROM {{ stamp.holder.name }});
{%- endmacro %}

{% macro refuse_rerun(change) %}
{{ refuse_if(change.old, "migration = '" ~ change.migration ~ "'") }}
{% endmacro %}
