<configuration>
  <!-- Bad input and faulty plugins earn many lines, and the suite reports what matters of them. -->
  <root level="OFF"/>
</configuration>
