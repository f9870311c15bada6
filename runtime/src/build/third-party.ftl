The libraries in this jar, with the licences that they declare. CEL and its own follow in a second list.
Lance's native library also holds the Rust crates that Lance is built from.

<#list dependencyMap as entry><#assign library = entry.getKey()/>
     (${entry.getValue()?join(", ")}) ${library.name} (${library.groupId}:${library.artifactId}:${library.version} - ${library.url!"no URL"})
</#list>
<#-- It comes from PyPI, so Maven does not know it. -->
     (MIT or Apache-2.0) sqlite-vec (https://github.com/asg017/sqlite-vec)
