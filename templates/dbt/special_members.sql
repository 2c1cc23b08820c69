[# The special members that the table lacks, to follow a SELECT of its columns. #]
[% macro {{ macro }}() %]
    [% set stored = {{ stored }}() %]
    [% if dimgen_lacks_any(stored, «{{ key }}», {{ keys }}) %]
{{ rows }}
    [% endif %]
[% endmacro %]

[# The table as a load reads it, which has them even in its first run. #]
[% macro {{ existing }}() -%]
    [[ dimgen_followed_by({{ stored }}(), {{ macro }}(), {{ columns }}) ]]
[%- endmacro %]
