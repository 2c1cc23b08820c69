# The loads of the tables in warehouse/, in order. Each has a batch for each date.
dates: [2026-03-01, 2026-03-05, 2026-03-09]
loads:
  - table: dw.dim_customer
    side_tables: [dw.people]
    staging: stg.customer
    columns: [[id, int], [name, string], [city, string], [tier, string]]
    batches:
      - [[1, Ada, Lyon, basic], [2, Bo, Metz, null], [3, Zoé, Pau, gold], [7, Di, Caen, basic]]
      - [[1, Ada, Nice, gold], [2, Bob, Metz, null], [4, Ed, null, basic], [7, Di, Caen, basic]]
      - [[1, Adah, Lyon, gold], [3, Zoé, Pau, gold], [4, Ed, Albi, basic], [5, Flo, Dax, gold], [7, Di, Caen, basic],
         [8, Gus, Agen, gold]]
  - table: dw.dim_store
    staging: stg.store
    columns: [[store_number, int], [store_name, string], [region, string]]
    batches:
      - [[1, Quay, North], [2, Mall, South], [3, Île, null], [9, Dock, West]]
      - [[1, Quay, East], [3, Isle, null], [5, Yard, South], [9, Dock, West]]
      - [[1, Wharf, North], [2, Mall, South], [3, Isle, West], [4, Park, East], [9, Dock, West]]
  - table: dw.dim_account
    side_tables: [dw.dim_account_seen]
    staging: stg.account
    columns: [[code, string], [plan, string], [credit, "decimal(9,2)"], [changed_at, timestamp], [position, bigint], [is_gone, boolean]]
    batches:
      - - [a, free, '0.00', '2026-02-20 08:00:00', 1, false]
        - [a, free, '0.00', '2026-02-26 08:00:00', 2, false]
        - [a, plus, '12.50', '2026-02-28 08:00:00.250000', 3, false]
        - [é, plus, null, '2026-02-21 09:00:00', 4, false]
      # The first row is late, and falls between two that only the side table remembers.
      - - [a, trial, '0.00', '2026-02-23 08:00:00', 5, false]
        - [a, plus, '12.50', '2026-02-28 08:00:00.250000', 3, false]
        - [é, null, null, '2026-03-03 09:00:00', 6, true]
      - - [a, plus, '-1.00', '2026-03-08 08:00:00', 7, false]
        - [é, free, '5.00', '2026-02-10 09:00:00', 8, false]
        - [é, plus, null, '2026-03-07 09:00:00', 9, false]
    expect:
      columns: [account_key, code, plan, credit, valid_from, valid_to, is_current, row_hash]
      rows:
        - ['82c80c0eabdd107208e5c8b13ab69a31', a, free, '0.00', '2026-02-20 08:00:00', '2026-02-23 08:00:00', false,
           'dadb3da8fbc1e6d76bba0459d92af33754bee0084c72601e9e191d1a0d20108b']
        - ['bc8944b3add4f920b1a73ccc67f4c895', a, trial, '0.00', '2026-02-23 08:00:00', '2026-02-26 08:00:00', false,
           'af98f42314c397d4f8aac16ee0feb8e466ae9463f8317b864906591174cdfd9f']
        - ['35fa20a1ecbb470c2993038ad63ae7d6', a, free, '0.00', '2026-02-26 08:00:00', '2026-02-28 08:00:00.250000', false,
           'dadb3da8fbc1e6d76bba0459d92af33754bee0084c72601e9e191d1a0d20108b']
        - ['23c5b20a4fcf07cce5796822d9864382', a, plus, '12.50', '2026-02-28 08:00:00.250000', '2026-03-08 08:00:00', false,
           '7f09427912ba6091f42c437b98d6f0c73fa904ece856a104f99b6290fc244982']
        - ['0d2ac0b1d9b906bf737913207fb3c91a', a, plus, '-1.00', '2026-03-08 08:00:00', '9999-12-31 00:00:00', true,
           '7419e9ff01fd11a581defac88d086a80f46e72e89338a89b2b4e5806c4383c56']
        - ['54c57d6a27be13590f2704097d3bf55d', é, free, '5.00', '2026-02-10 09:00:00', '2026-02-21 09:00:00', false,
           'a5e0f163a8d8cfde0460e07fc9e50e740cb734b08ee612efdc7dcccc51ce40ab']
        - ['c0805739d09ac443858395ab85bebb63', é, plus, null, '2026-02-21 09:00:00', '2026-03-03 09:00:00', false,
           '05c485bc9878332776923ac43fc512f23b13570a9e01acf28d8862cabe7bf1a9']
        - ['591de6e71cfa40de5078ddc360050d1a', é, plus, null, '2026-03-07 09:00:00', '9999-12-31 00:00:00', true,
           '05c485bc9878332776923ac43fc512f23b13570a9e01acf28d8862cabe7bf1a9']
  - table: dw.fact_sales
    staging: stg.sales
    columns: [[sale_id, int], [id, int], [sold_on, date]]
    batches:
      - [[1, 1, 2026-03-01], [2, 5, 2026-03-01], [3, 1, 2026-03-06]]
      - [[4, 1, 2026-03-02], [5, 6, 2026-03-05]]
      - [[2, 4, 2026-03-09], [6, 5, 2026-03-09]]
