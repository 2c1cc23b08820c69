[% if is_incremental() %]
{{ written }}
[% else %]
-- The first build also copies the rows of the snapshot that it takes over.
{{ all }}
[% endif %]
