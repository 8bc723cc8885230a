/** Objects in Amazon S3 and compatible stores. Nothing here is loaded until a job names an S3 URI. */
@NullMarked
package dev.fanfold.storage.s3;

import org.jspecify.annotations.NullMarked;
