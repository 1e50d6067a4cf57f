<?xml version="1.0" encoding="UTF-8" standalone="yes"?>
<TestCase>
  <Step>
    <EventId>e_menu</EventId>
    <ReachingStep>false</ReachingStep>
  </Step>
  <Step>
    <EventId>e_alarm</EventId>
    <ReachingStep>false</ReachingStep>
  </Step>
  <Step>
    <EventId>e_ok</EventId>
    <ReachingStep>false</ReachingStep>
  </Step>
</TestCase>
