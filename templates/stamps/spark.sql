{# A query cannot read a table's properties, so the stamp has a table of its own.
   Each refusal is an INSERT of no rows: as part of a write, an error is raised whether or not the client fetches results.
   DISTINCT or REPARTITION raises it a stage before the writer, which would hide its message. #}
{% import 'stamps/standard.sql' as standard %}
{% from 'stamps/misfit.sql' import misfit %}

{% macro create_holder(stamp) %}
CREATE TABLE IF NOT EXISTS {{ stamp.holder.name }} {{ standard.columns(stamp.holder) }} USING {{ 'iceberg' if stamp.holder.iceberg else 'delta' }};
{%- endmacro %}

{% macro refuse_if(stamp, condition) %}
INSERT INTO {{ stamp.holder.name }}
SELECT DISTINCT raise_error({{ stamp.refusal }}), NULL
FROM {{ stamp.holder.name }} WHERE {{ condition }};
{%- endmacro %}

{% macro check(load) %}
{% for stamp in load.stamps %}
{{ create_holder(stamp) }}
{{ refuse_if(stamp, "stamp <> '" ~ stamp.digest ~ "'") }}{{ '' if loop.last else '\n' }}
{%- endfor %}
{% endmacro %}

{# Stops unless the table has its stamp, or can be given it.
   A script cannot tell whether it has just made the table. So with `may_be_new`, one that has no rows and just the spec's
   columns is taken to be new, and the stamp to be that of a table that was dropped. #}
{% macro settle(table, may_be_new=false) %}
{% set stamp = table.stamp %}
{% set holder = stamp.holder.name %}
{{ create_holder(stamp) }}
INSERT INTO {{ holder }}
SELECT /*+ REPARTITION(1) */ raise_error(problem), NULL
FROM (
    SELECT CASE
        {% if not stamp.is_accepted %}
        WHEN stamp <> '{{ stamp.digest }}'
        {%- if may_be_new %} AND (stamp = 'migrating' OR has_rows OR typeof(stored) <> typeof(wanted)){% endif +%}
            THEN {{ stamp.refusal }}
        {% endif %}
        WHEN size(missing) > 0
            THEN {{ stamp.bad_target }} || 'it has no column ' || array_join(missing, ', ')
    END AS problem
    FROM (
        SELECT *, array_except(
            json_object_keys(lower(to_json(wanted, map('ignoreNullFields', 'false')))),
            json_object_keys(lower(to_json(stored, map('ignoreNullFields', 'false'))))
        ) AS missing
        FROM (
            SELECT
                (SELECT MAX(stamp) FROM {{ holder }}) AS stamp,
                {% if may_be_new and not stamp.is_accepted %}
                (SELECT COUNT(*) FROM {{ table.name }}) > 0 AS has_rows,
                {% endif %}
                struct(dim.*) AS stored,
                named_struct(
                    {% for column in table.columns %}
                    {{ column.text }}, CAST(NULL AS {{ column.type }}),
                    {% endfor %}
                ) AS wanted
            FROM range(1) LEFT JOIN {{ table.name }} AS dim ON false
        ) AS shapes
    ) AS compared
) AS judged
WHERE problem IS NOT NULL;
{% if table.fit.zone %}
SET TIME ZONE {{ table.fit.zone }};
{% endif %}
INSERT OVERWRITE {{ holder }}
{% if table.fit.misfits or table.fit.collations %}
SELECT /*+ REPARTITION(1) */
    CASE WHEN cause IS NULL{{ '' if stamp.is_accepted else ' OR stamp IS NOT NULL' }} THEN '{{ stamp.digest }}'
        ELSE raise_error({{ stamp.bad_target }} || cause) END,
    {{ 'NULL' if stamp.is_accepted else 'migration' }}
FROM (
    {{ misfit(table) }}
) AS fit
LEFT JOIN {{ holder }} ON true;
{%- else %}
SELECT '{{ stamp.digest }}', {{ 'NULL' if stamp.is_accepted else '(SELECT MAX(migration) FROM ' ~ holder ~ ')' }};
{%- endif %}
{% endmacro %}

{% macro refuse_rerun(change) %}
{{ refuse_if(change.old, "migration = '" ~ change.migration ~ "'") }}
{% endmacro %}

{% macro write(stamp, digest, migration) %}
INSERT OVERWRITE {{ stamp.holder.name }} VALUES ('{{ digest }}', '{{ migration }}');
{%- endmacro %}

{% macro restamp(change) %}
{{ write(change.new, change.new.digest, change.migration) }}
{% endmacro %}
