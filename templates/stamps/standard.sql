{# Where the stamp is the one row of a table beside its own. `migration` tells which script last changed that. #}

{% macro columns(holder) %}
(stamp {{ holder.type }}, migration {{ holder.type }})
{%- endmacro %}

{% macro allow_gaps(stamp) %}
-- Adding deletes needs no migration.
UPDATE {{ stamp.holder.name }} SET stamp = '{{ stamp.digest }}' WHERE stamp = '{{ stamp.without_gaps }}';
{%- endmacro %}

{% macro restamp(change) %}
UPDATE {{ change.new.holder.name }} SET stamp = '{{ change.new.digest }}', migration = '{{ change.migration }}';
{% endmacro %}
