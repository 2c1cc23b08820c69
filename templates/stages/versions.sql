{# Folds each member's timeline into the versions that it should have, and sets them against the stored ones. #}
{# Here and in other stages, `<= 1` keeps Postgres from expecting a few rows, as it does of `= 1`, and joining them in a loop. #}
{% set each_member = 'PARTITION BY ' ~ member('') %}
{% set in_order = each_member ~ ' ORDER BY ' ~ state_order %}
{% set so_far = each_member ~ ' ORDER BY step ROWS UNBOUNDED PRECEDING' %}
{% set at_first = each_member ~ ' ORDER BY step' %}
{% set at_last = each_member ~ ' ORDER BY step DESC' %}
{% set each_version = each_member ~ (', start_tick' if history else '') %}
WITH {{ states }}
{% if carries %}
-- A run starts at each row that states a value.
counted AS (
    SELECT
        timeline.*,
        {% if deletes %}
        COUNT(CASE WHEN is_delete = 0{{ '' if splice else ' OR phase = 0' }} THEN 1 END)
            OVER ({{ in_order }} ROWS UNBOUNDED PRECEDING) AS values_run,
        {% endif %}
        {% for c in type1_5 %}
        COUNT({{ c }}) OVER ({{ in_order }} ROWS UNBOUNDED PRECEDING) AS {{ c.run }},
        {% endfor %}
    FROM timeline
),
-- The rest of the run takes that value.
carried AS (
    SELECT
        {% for c in keys %}
        {{ c }},
        {% endfor %}
        {% for c in type1_5 %}
        COALESCE(
            FIRST_VALUE({{ c }}) OVER ({{ each_member }}, {{ c.run }} ORDER BY {{ state_order }}),
            FIRST_VALUE({{ c }}) OVER ({{ each_member }} ORDER BY CASE WHEN {{ c }} IS NULL THEN 1 ELSE 0 END, {{ state_order }})
        ) AS {{ c }},
        {% endfor %}
        {% for c in type0 + replaced %}
        {% if deletes %}
        FIRST_VALUE({{ c }}) OVER ({{ each_member }}, values_run ORDER BY {{ state_order }}) AS {{ c }},
        {% else %}
        {{ c }},
        {% endif %}
        {% endfor %}
        {% for name in bookkeeping %}
        {{ name }},
        {% endfor %}
    FROM counted
    {% if deletes and not splice %}
    -- A member that does not exist yet cannot be deleted.
    WHERE values_run > 0
    {% endif %}
),
{% endif %}
-- Number the states{{ ', and set each beside the one before it' if versioned or type3 else '' }}.
paired AS (
    SELECT
        src.*,
        {% for c in versioned + type3 %}
        LAG({{ c }}) OVER ({{ in_order }}) AS {{ c.old }},
        {% endfor %}
        {% if deletes and history %}
        LAG(is_delete) OVER ({{ in_order }}) AS was_delete,
        {% endif %}
        ROW_NUMBER() OVER ({{ in_order }}) AS step
    FROM {{ 'carried' if carries else 'timeline' }} AS src
),
{% if history %}
-- Which states start a version.
compared AS (
    SELECT
        paired.*,
        CASE
            WHEN step = 1 THEN {{ 'first_start' if backdates else 'tick' }}
            {% if gaps %}
            WHEN is_delete = 1 THEN NULL
            {% endif %}
            {% if splice %}
            WHEN must_start = 1 THEN tick
            {% endif %}
            {% if deletes %}
            WHEN is_delete <> was_delete THEN tick
            {% endif %}
            WHEN {{ version_differs('', 'old') }} THEN tick
        END AS starts_at
    FROM paired
),
{% endif %}
-- Give each state {{ 'the start of its version, and ' if history else '' }}what it takes from the member's other states.
marked AS (
    SELECT
        {% for c in keys %}
        {% if splice and c.ignores_case %}
        FIRST_VALUE({{ c }}) OVER ({{ at_first }}) AS {{ c }},
        {% else %}
        {{ c }},
        {% endif %}
        {% endfor %}
        {% for c in versioned + type1_current %}
        {{ c }},
        {% endfor %}
        {% for c in type0 %}
        FIRST_VALUE({{ c }}) OVER ({{ at_first }}) AS {{ c }},
        {% endfor %}
        {% for c in type1_5 %}
        FIRST_VALUE({{ c }}) OVER ({{ at_first }}) AS {{ c.first }},
        {% endfor %}
        {% for c in type1 + type3 %}
        FIRST_VALUE({{ c }}) OVER ({{ at_last }}) AS {{ c }},
        {% endfor %}
        {% for c in type1_current %}
        FIRST_VALUE({{ c }}) OVER ({{ at_last }}) AS {{ c.last }},
        {% endfor %}
        {% for c in versioned if c.current %}
        FIRST_VALUE({{ c }}) OVER ({{ at_last }}) AS {{ c.current }},
        {% endfor %}
        {% for c in type3 %}
        {% set at_last_change = each_member ~ ' ORDER BY CASE WHEN step = 1 OR ' ~ differs(c, '', 'old') ~ ' THEN step ELSE 0 END DESC' %}
        FIRST_VALUE(CASE WHEN step = 1 THEN {{ c.previous }} ELSE {{ c.old }} END)
            OVER ({{ at_last_change }}) AS {{ c.previous }},
        {% if c.changed_at %}
        FIRST_VALUE(CASE WHEN step = 1 THEN {{ c.changed_at }} ELSE tick END)
            OVER ({{ at_last_change }}) AS {{ c.changed_at }},
        {% endif %}
        {% endfor %}
        {% if last_seen %}
        MAX(effective_at) OVER ({{ so_far }}) AS {{ last_seen }},
        {% endif %}
        {% if keeps_reason %}
        reason,
        starts_at,
        {% endif %}
        {% if deletes %}
        is_delete,
        {% endif %}
        {% if gaps %}
        MAX(CASE WHEN is_delete = 1 AND (step = 1 OR was_delete = 0) THEN {{ 'tick' if splice else 'delete_tick' }} END)
            OVER ({{ so_far }}) AS deleted_at,
        {% endif %}
        {% if backdates %}
        first_start,
        FIRST_VALUE(tick) OVER ({{ at_first }}) AS first_tick,
        {% endif %}
        {% if history %}
        MAX(starts_at) OVER ({{ so_far }}) AS start_tick,
        {% endif %}
        step
    FROM {{ 'compared' if history else 'paired' }}
),
grouped AS (
    SELECT
        marked.*,
        {% if keeps_reason %}
        FIRST_VALUE(reason) OVER ({{ each_version }} ORDER BY CASE WHEN starts_at IS NULL THEN 0 ELSE step END DESC) AS version_reason,
        {% endif %}
        ROW_NUMBER() OVER ({{ each_version }} ORDER BY step DESC) AS rank_in_version
    FROM marked
),
-- {{ 'A version is the last of the states that share its start' if history else 'The last state stands' }}.
wanted AS (
    SELECT
        grouped.*,
        {% if version or hashes_first_version %}
        ROW_NUMBER() OVER ({{ each_member }} ORDER BY start_tick) AS version_rank,
        {% endif %}
        {% if history %}
        {% if gaps %}
        LEAD(start_tick) OVER ({{ each_member }} ORDER BY start_tick) AS next_start,
        CASE
            WHEN is_delete = 0 THEN LEAD(start_tick) OVER ({{ each_member }} ORDER BY start_tick)
            WHEN deleted_at = start_tick THEN {{ tick_after('start_tick') }}
            ELSE deleted_at
        END AS end_tick,
        {% else %}
        LEAD(start_tick) OVER ({{ each_member }} ORDER BY start_tick) AS end_tick,
        {% endif %}
        {% endif %}
    FROM grouped
    WHERE rank_in_version <= 1
),
{% if splice and backdates %}
-- A stored version that starts before the member's first row hands its key over
-- to the earliest version that has its values, before the next stored one, or else to the first.
handed_over AS (
    SELECT
        ver.*,
        COALESCE(MIN(CASE
            WHEN {{ cannot_inherit }} THEN NULL
            ELSE ver.start_tick
        END) OVER (PARTITION BY {{ member('ver') }}), dim.{{ valid_from.stored }}) AS handover_tick
    FROM wanted AS ver
    LEFT JOIN {{ stage.stored }} AS dim ON {{ same_key('dim', 'ver') }} AND dim.{{ valid_from.stored }} < ver.first_tick
),
{% endif %}
{% set each_member = 'PARTITION BY ' ~ member('ver') %}
SELECT
    {% for c in keys %}
    {% if c.ignores_case %}
    COALESCE(MAX(dim.{{ c.stored }}) OVER ({{ each_member }}), {{ matched(c, 'ver') }}) AS {{ c }},
    {% else %}
    ver.{{ c }},
    {% endif %}
    {% endfor %}
    {% for name in version_values %}
    ver.{{ name }},
    {% endfor %}
    {% if keeps_reason %}
    ver.version_reason AS reason,
    {% endif %}
    {% if history %}
    ver.start_tick AS {{ valid_from }},
    {% endif %}
    {% if valid_to %}
    {{ valid_to_for('ver.end_tick') }} AS {{ valid_to }},
    {% endif %}
    {% if current_flag %}
    {{ current_flag_when('ver.end_tick IS NULL') }} AS {{ current_flag }},
    {% endif %}
    {% if deleted_flag %}
    {{ deleted_flag_when('ver.is_delete = 1') }} AS {{ deleted_flag }},
    {% endif %}
    {% if version and splice %}
    ver.version_rank AS {{ version }},
    {% elif version %}
    ver.version_rank + COALESCE(MAX(dim.{{ version.stored }}) OVER ({{ each_member }}) - 1, 0) AS {{ version }},
    {% endif %}
    {% if durable_key %}
    MAX(dim.{{ durable_key.stored }}) OVER ({{ each_member }}) AS {{ durable_key }},
    {% endif %}
    {% if hashes_first_version %}
    CASE WHEN ver.version_rank = 1 THEN ver.first_tick ELSE ver.start_tick END AS key_tick,
    CASE WHEN ver.version_rank = 1 THEN COUNT(dim.{{ surrogate_key.stored }}) OVER ({{ each_member }}) END AS versions_before,
    {% endif %}
    dim.{{ surrogate_key.stored }} AS dim_key,
    {% if gaps %}
    -- Only a gap that was not there before counts as a delete.
    CASE
        WHEN ver.is_delete = 0 OR ver.end_tick = ver.next_start THEN 0
        WHEN dim_ended.{{ surrogate_key.stored }} IS NOT NULL THEN 0
        ELSE 1
    END AS is_delete,
    {% elif deletes %}
    CASE WHEN {{ is_deleted('dim') }} THEN 0 ELSE ver.is_delete END AS is_delete,
    {% endif %}
    {% if overwrites %}
    CASE
        WHEN {{ is_first }} THEN 0
        WHEN {{ overwrites }} THEN 1
        ELSE 0
    END AS overwrite,
    {% endif %}
    CASE
        {% if inferred %}
        WHEN {{ is_placeholder('dim') }} THEN 'fill'
        {% endif %}
        WHEN MIN(CASE WHEN {{ is_first }} THEN 1 ELSE 0 END) OVER ({{ each_member }}) = 1 THEN 'new'
        {% if history %}
        WHEN dim.{{ surrogate_key.stored }} IS NULL THEN 'version'
        {% endif %}
        {% if corrects %}
        WHEN {{ corrects }} THEN 'correct'
        {% endif %}
        ELSE 'keep'
    END AS action
{{ into }}FROM {{ 'handed_over' if splice and backdates else 'wanted' }} AS ver
LEFT JOIN {{ stage.stored }} AS dim ON {{ same_key('dim', 'ver') }}
    {% if splice and backdates %}
    AND dim.{{ valid_from.stored }} = CASE
        WHEN ver.start_tick = ver.handover_tick THEN ver.first_start
        WHEN ver.start_tick > ver.first_start OR ver.handover_tick IS NULL THEN ver.start_tick
    END
    {% elif history %}
    AND dim.{{ valid_from.stored }} = ver.start_tick
    {% endif %}
{% if gaps %}
LEFT JOIN {{ stage.stored }} AS dim_ended ON {{ same_key('dim_ended', 'ver') }}
    AND dim_ended.{{ valid_to.stored }} = {{ valid_to_before('ver.end_tick') }}
{% endif %}
