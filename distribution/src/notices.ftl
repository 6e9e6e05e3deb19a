Dragoman is under the Apache License 2.0, whose text is in LICENSE. It ships with the libraries below: as jars in lib/,
or inside the jars in plugins/. None of their code is changed. Where a library offers a choice of licences, Dragoman
takes one that is not of the GPL family. The source of each is at its address, and in its Maven artifact's sources jar.

The folder licenses/ has the licence texts and notices that their jars carry, also for what they in turn bundle.
<#list dependencyMap as entry>
<#assign library = entry.getKey()/>

${library.groupId}:${library.artifactId}:${library.version}
<#if library.url??>
  ${library.url}
</#if>
  Licence: ${entry.getValue()?join(" or ")}
<#list library.licenses as licence>
<#if licence.url??>
    ${licence.url}
</#if>
</#list>
</#list>

Some of those libraries hold copies of these, which their poms do not name:

com.google.code.gson:gson, in nimbus-jose-jwt. Licence: Apache-2.0
com.github.stephenc.jcip:jcip-annotations, in nimbus-jose-jwt. Licence: Apache-2.0
org.jctools:jctools-core, in netty-common. Licence: Apache-2.0
org.antlr:antlr4-runtime, in tomlj. Licence: BSD-3-Clause
  Copyright (c) 2012-2017 The ANTLR Project. All rights reserved.
  https://www.antlr.org/license.html
gRPC, Netty, Guava, Gson, PerfMark, JCTools and Dropwizard Metrics, in ratis-thirdparty-misc. Licence: Apache-2.0
Protocol Buffers, in ratis-thirdparty-misc. Licence: BSD-3-Clause
