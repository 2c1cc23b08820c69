{{ header }}

{{ query }};
