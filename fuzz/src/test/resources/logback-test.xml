<configuration>
  <!-- Nearly every input earns a warning. Errors go to the target that listens for them. -->
  <root level="ERROR"/>
</configuration>
