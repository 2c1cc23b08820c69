-- A library's warehouse, as one script.
CREATE TABLE stg.branch (branch_code text, town text, region_name text);
CREATE TABLE dw.etl_log (log_id serial, message text);

CREATE TABLE dw.dim_date (date_key int PRIMARY KEY, full_date date NOT NULL UNIQUE, weekday text);
CREATE TABLE dw.dim_region (region_key serial PRIMARY KEY, region_name text NOT NULL UNIQUE);

CREATE TABLE dw.dim_branch (
    branch_key serial PRIMARY KEY,
    region_key int NOT NULL REFERENCES dw.dim_region,
    parent_branch_key int REFERENCES dw.dim_branch,
    branch_code text NOT NULL,
    town text,
    valid_from date NOT NULL,
    valid_to date NOT NULL
);
INSERT INTO dw.dim_branch VALUES (0, 1, NULL, '?', 'Unknown', '1900-01-01', '9999-12-31');

CREATE TABLE dw.loans (
    loan_number bigint PRIMARY KEY,
    branch_key int NOT NULL,
    lent_date_key int NOT NULL,
    returned_date_key int,
    title_key int NOT NULL REFERENCES catalogue.dim_title (title_key),
    fine numeric(6,2),
    batch_id bigint
);
ALTER TABLE dw.loans ADD FOREIGN KEY (branch_key) REFERENCES dw.dim_branch (branch_key),
    ADD FOREIGN KEY (lent_date_key) REFERENCES dw.dim_date (date_key);

CREATE TABLE dw.dim_broken (broken_key serial, a int, a int);
