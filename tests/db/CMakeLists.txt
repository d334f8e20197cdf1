find_package(SQLite3 REQUIRED)
find_package(SQLiteCpp REQUIRED)

splitpoint_tests(db LINK splitpoint::db SQLiteCpp)

# The fixture is built in, so that the tests also run away from the sources.
set_target_properties(test-db PROPERTIES AUTORCC ON)
target_sources(test-db PRIVATE fixtures.qrc)
