{% import 'stamps/standard.sql' as standard %}
{% from 'stamps/standard.sql' import is_stamped %}
{% from 'stamps/spark.sql' import create_holder, obstacle, write, restamp %}
{% from 'stamps/misfit.sql' import misfit %}
{% from 'sessions/databricks.sql' import raise %}

{% macro check(load) %}
{% for stamp in load.stamps %}
IF NOT {{ is_stamped(stamp) }} THEN
    {{ raise(stamp.refusal) }}
END IF;{{ '' if loop.last else '\n' }}
{%- endfor %}
{% endmacro %}

{# Stops unless the table has its stamp, or can be given it. #}
{% macro settle(table, may_be_new=false) %}
{% set stamp = table.stamp %}
{{ create_holder(stamp) }}
BEGIN
    DECLARE dimgen_problem STRING;
    SET (dimgen_problem) = (
        {{ obstacle(table, may_be_new) }}
    );
    {% if table.fit.misfits or table.fit.collations %}
    IF dimgen_problem IS NULL{{ '' if stamp.is_accepted else ' AND NOT EXISTS (SELECT 1 FROM ' ~ stamp.holder.name ~ ')' }} THEN
        SET (dimgen_problem) = (SELECT {{ stamp.bad_target }} || cause FROM (
            {{ misfit(table) }}
        ) AS fit);
    END IF;
    {% endif %}
    IF dimgen_problem IS NOT NULL THEN
        {{ raise('dimgen_problem') }}
    END IF;
    {% if table.properties.isolating %}
    IF NOT EXISTS (SELECT 1 FROM {{ stamp.holder.name }}) THEN
        -- Without these, two loads at once could both add a row.
        ALTER TABLE {{ table.name }}
            SET TBLPROPERTIES ({{ table.properties.isolating | join(', ') }});
    END IF;
    {% endif %}
    INSERT OVERWRITE {{ stamp.holder.name }}
    SELECT '{{ stamp.digest }}', {{ 'NULL' if stamp.is_accepted else '(SELECT MAX(migration) FROM ' ~ stamp.holder.name ~ ')' }};
END;
{%- endmacro %}

{% macro refuse_rerun(change) %}
BEGIN
    DECLARE dimgen_problem STRING;
    IF {{ standard.has_run(change) }} THEN
        {{ raise(change.old.refusal) }}
    END IF;
END;
{% endmacro %}
