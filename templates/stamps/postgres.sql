{# The stamp is in the name of a constraint that checks nothing. So it goes wherever the table goes, and needs no grant. #}
{% from 'stamps/misfit.sql' import misfit %}

{% macro is_missing(stamp) %}
NOT EXISTS (SELECT 1 FROM pg_constraint WHERE conname = 'dimgen_stamp_{{ stamp.digest }}'
        AND conrelid = {{ stamp.table_text }}::regclass)
{%- endmacro %}

{# Stops unless the table has its stamp, or can be given it. #}
{% macro settle(table) %}
{% set stamp = table.stamp %}
DO {% filter dollar_quoted('stamp') %}
DECLARE
    v_stamp text := (
        SELECT MIN(conname) FROM pg_constraint
        WHERE conrelid = {{ stamp.table_text }}::regclass AND starts_with(conname, 'dimgen_stamp_')
    );
    v_cause text;
BEGIN
    {% if stamp.is_accepted %}
    IF v_stamp IS NOT NULL THEN
        EXECUTE format('ALTER TABLE %s DROP CONSTRAINT %I', {{ stamp.table_text }}, v_stamp);
        v_stamp := NULL;
    END IF;
    {% else %}
    {% if stamp.without_gaps %}
    -- Adding deletes needs no migration.
    IF v_stamp = 'dimgen_stamp_{{ stamp.without_gaps }}' THEN
        ALTER TABLE {{ table.name }} RENAME CONSTRAINT dimgen_stamp_{{ stamp.without_gaps }} TO dimgen_stamp_{{ stamp.digest }};
    {% endif %}
    {{ 'ELSIF' if stamp.without_gaps else 'IF' }} v_stamp <> 'dimgen_stamp_{{ stamp.digest }}' THEN
        RAISE EXCEPTION '%', {{ stamp.refusal }};
    END IF;
    {% endif %}
    SELECT MIN(CASE
        WHEN attname IS NULL THEN 'it has no column ' || wanted
        WHEN NOT collisdeterministic THEN 'the collation of ' || wanted || ' is nondeterministic'
    END)
    INTO v_cause
    FROM unnest(ARRAY[
        {% for column in table.columns %}
        {{ column.name_text }}{{ '' if loop.last else ',' }}
        {% endfor %}
    ]) AS wanted
    LEFT JOIN pg_attribute ON attrelid = {{ stamp.table_text }}::regclass
        AND ARRAY[attname::text] = parse_ident(wanted)
    LEFT JOIN pg_collation ON pg_collation.oid = attcollation;
    {% if table.fit.misfits or table.fit.collations %}
    IF v_stamp IS NULL AND v_cause IS NULL THEN
        {% if table.fit.zone %}
        SET LOCAL TimeZone = {{ table.fit.zone }};
        {% endif %}
        v_cause := (
            {{ misfit(table) }}
        );
    END IF;
    {% endif %}
    IF v_cause IS NOT NULL THEN
        RAISE EXCEPTION '%', {{ stamp.bad_target }} || v_cause;
    ELSIF v_stamp IS NULL THEN
        ALTER TABLE {{ table.name }} ADD CONSTRAINT dimgen_stamp_{{ stamp.digest }} CHECK (true) NOT VALID;
    END IF;
END;
{% endfilter %};
{%- endmacro %}

{% macro refuse_rerun(change) %}
DO {% filter dollar_quoted('stamp') %}
BEGIN
    IF EXISTS (
        SELECT 1 FROM pg_constraint
        WHERE conrelid = {{ change.old.table_text }}::regclass
            AND obj_description(oid, 'pg_constraint') = 'migration {{ change.migration }}'
    ) THEN
        RAISE EXCEPTION '%', {{ change.old.refusal }};
    END IF;
END;
{% endfilter %};
{% endmacro %}

{% macro restamp(change) %}
{% set name = 'dimgen_stamp_' ~ change.new.digest %}
{% if change.old.digest != change.new.digest %}
ALTER TABLE {{ change.new.table }}
    RENAME CONSTRAINT dimgen_stamp_{{ change.old.digest }} TO {{ name }};
{% endif %}
COMMENT ON CONSTRAINT {{ name }} ON {{ change.new.table }} IS 'migration {{ change.migration }}';
{% endmacro %}
