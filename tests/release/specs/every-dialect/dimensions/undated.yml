x-tracked: &tracked {type: string(50), scd: 2}
Dimension: dw.Dim Undated
Source: {Table: stg.undated}
business_key: {Order: INT}
surrogate_key: {name: Undated Key, type: smallint, strategy: max_plus_one}
columns:
  select: *tracked
  it's: {<<: *tracked, scd: 1}
history: {valid_from: false, valid_to: false, version: version}
