sotto_library(sotto_sql PUBLIC sotto_base PRIVATE Qt6::Sql)
