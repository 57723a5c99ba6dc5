pkg_check_modules(Vpx REQUIRED IMPORTED_TARGET vpx)
sotto_program(sotto-call-decoder LINKS sotto_platform sotto_platform_confinement PkgConfig::Vpx)
