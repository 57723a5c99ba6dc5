find_package(SQLite3 3.37 REQUIRED)
sotto_library(sotto_sql PUBLIC sotto_base PRIVATE SQLite::SQLite3)
