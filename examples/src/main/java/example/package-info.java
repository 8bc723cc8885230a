/** Example jobs. */
package example;
