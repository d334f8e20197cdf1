splitpoint_library(models QT
    PUBLIC splitpoint::exec splitpoint::session splitpoint::analysis splitpoint::tables Qt6::Gui
    PRIVATE splitpoint::db splitpoint::plots splitpoint::queue)
