<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="eventcov" tests="2" failures="1" errors="0">
  <testsuite name="editor" tests="2" failures="1" errors="0" skipped="0">
    <testcase classname="eventcov.editor" name="events" time="0">
      <failure type="events" message="6/7 (85.7%) is under 100%">6/7 (85.7%) is under 100%

src/app.rs:19
no test performs `Print.cancel`
perform: Main.file → Main.file.print → Print.cancel</failure>
    </testcase>
    <testcase classname="eventcov.editor" name="invocations" time="0">
      <system-out>1/1 (100%) meets 100%</system-out>
    </testcase>
  </testsuite>
</testsuites>
