# The suites are not part of the repository: `./dev khronos` runs run.py on a build of them.
add_test(NAME khronos_runner_test
         COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/runner_test.py)
